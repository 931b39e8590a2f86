package dev.weir.service.access;

import java.util.stream.Stream;

/** What a caller must have for an operation. */
public enum RequiredAccess {

    /** Any user may call the operation, which makes any further checks itself. */
    ANY_USER,
    /** The caller needs at least one privilege in the namespace, of any kind. */
    MEMBER,
    READ,
    WRITE,
    EXECUTE,
    /** The caller needs both privileges, because a preview or a check runs part or all of a pipeline and shows the results. */
    READ_AND_EXECUTE,
    ADMIN,
    ADMINISTRATOR;

    /** @throws Refusal if the caller lacks this access, whether or not the namespace exists */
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
