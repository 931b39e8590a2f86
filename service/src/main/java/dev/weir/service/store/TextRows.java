package dev.weir.service.store;

import dev.weir.etl.text.PipelineText;
import dev.weir.metadata.entity.Document;
import java.util.Map;

/** How a pipeline's text and the list of its files are kept in a row. */
public final class TextRows {
    private static final String FILES = "files";

    private TextRows() {}

    /** A row that holds the text, to which more can be added. */
    public static Document of(PipelineText text) {
        return new Document()
                .with("file", text.name())
                .with("text", text.text())
                .with(FILES, text.files());
    }

    /** Reads the pipeline from a row. A row that Weir 0.1 wrote lists no files. */
    public static PipelineText textIn(Document row) {
        return new PipelineText(row.get("file"), row.get("text"), row.has(FILES) ? row.get(FILES) : Map.of());
    }
}
