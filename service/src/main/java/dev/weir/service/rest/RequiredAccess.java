package dev.weir.service.rest;

import dev.weir.service.access.Caller;
import dev.weir.service.access.Privilege;
import java.util.stream.Stream;

/** What a caller must have for a route. */
enum RequiredAccess {
    /** Not even a token. */
    NOTHING,
    /** Any user's token. The route checks the rest. */
    TOKEN,
    /** Any privilege in the namespace. */
    MEMBER,
    READ,
    WRITE,
    EXECUTE,
    /** A preview or a check runs a pipeline, or part of one, and shows what it finds. */
    READ_AND_EXECUTE,
    ADMIN,
    ADMINISTRATOR;

    /** @throws Refusal if the caller lacks it, whether or not there is such a namespace */
    void check(Caller caller, String namespace) {
        switch (this) {
            case NOTHING, TOKEN -> {}
            case MEMBER -> {
                if (!caller.sees(namespace)) {
                    caller.require(Privilege.READ, namespace);
                }
            }
            case READ, WRITE, EXECUTE, ADMIN -> caller.require(Privilege.valueOf(name()), namespace);
            case READ_AND_EXECUTE ->
                Stream.of(Privilege.READ, Privilege.EXECUTE).forEach(each -> caller.require(each, namespace));
            case ADMINISTRATOR -> caller.requireAdministrator();
        }
    }
}
