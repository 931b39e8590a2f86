package dev.weir.service.access;

import java.util.stream.Stream;

/** What a caller must have for an operation. */
public enum RequiredAccess {

    /** Any user may. The operation checks the rest. */
    ANY_USER,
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
    public void check(Caller caller, String namespace) {
        switch (this) {
            case ANY_USER -> {}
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
