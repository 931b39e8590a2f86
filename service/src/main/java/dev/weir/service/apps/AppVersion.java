package dev.weir.service.apps;

import dev.weir.api.UserException;
import dev.weir.etl.text.PipelineText;
import dev.weir.metadata.entity.Document;
import dev.weir.service.store.TextRows;
import java.time.Instant;

/** A version of an app, which never changes. */
public record AppVersion(long number, PipelineText text, boolean trusted, String comment, String user, Instant time) {
    private static final int MAX_COMMENT_CHARACTERS = 10_000;

    /** @throws UserException if the comment is too long for a version */
    public static void requireComment(String comment) {
        if (comment.length() > MAX_COMMENT_CHARACTERS) {
            throw new UserException("A comment has at most " + MAX_COMMENT_CHARACTERS + " characters.");
        }
    }

    Document toDocument() {
        return TextRows.of(text)
                .with("number", number)
                .with("trusted", trusted)
                .with("comment", comment)
                .with("user", user)
                .with("time", time.toEpochMilli());
    }

    static AppVersion of(Document row) {
        return new AppVersion(
                row.number("number"),
                TextRows.textIn(row),
                row.flag("trusted"),
                row.get("comment"),
                row.get("user"),
                Instant.ofEpochMilli(row.number("time")));
    }
}
