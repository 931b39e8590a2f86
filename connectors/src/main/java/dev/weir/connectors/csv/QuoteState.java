package dev.weir.connectors.csv;

/** The state of the {@link Tokenizer} between two tokens: at the start of a row or a cell, or inside or outside quotes. */
enum QuoteState {
    ROW_START,
    CELL_START,
    /** In a cell that has no quotes, or after the closing one. */
    UNQUOTED,
    QUOTED
}
