package dev.weir.api.io;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Says that a commit has changed nothing and can never succeed, as when another writer has changed the same rows of a table. */
public final class CommitConflictException extends IOException {
    private static final long serialVersionUID = 1;

    /**
     * @param message the reason. When a committer throws this, the message is shown after the words "Stage NAME" and should continue them
     */
    public CommitConflictException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
