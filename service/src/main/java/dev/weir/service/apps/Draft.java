package dev.weir.service.apps;

import dev.weir.etl.text.PipelineText;
import dev.weir.metadata.entity.Document;
import java.time.Instant;
import java.util.Map;

/**
 * A pipeline that is saved and not deployed, so it may be unfinished or wrong.
 *
 * @param base the {@code ETag} of the working copy that it was made from, or empty if there was none
 * @param trusted whether the administrator alone wrote it
 * @param cases the files of the golden cases that were recorded before the app had a working copy to keep them
 */
public record Draft(
        String revision,
        String text,
        String base,
        String author,
        boolean trusted,
        Instant time,
        Map<String, String> cases)
        implements Revised {
    Draft withCases(Map<String, String> others) {
        return new Draft(revision, text, base, author, trusted, time, others);
    }

    public PipelineText pipeline() {
        return new PipelineText("draft.yaml", text);
    }

    Document toDocument() {
        return new Document()
                .with("revision", revision)
                .with("text", text)
                .with("base", base)
                .with("author", author)
                .with("trusted", trusted)
                .with("time", time)
                .with("cases", cases);
    }

    static Draft of(Document row) {
        return new Draft(
                row.get("revision"),
                row.get("text"),
                row.get("base"),
                row.get("author"),
                row.flag("trusted"),
                Instant.parse(row.text("time")),
                row.get("cases"));
    }
}
