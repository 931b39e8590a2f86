package dev.weir.service.operations;

import dev.weir.api.UserException;

/**
 * A part of a long list.
 *
 * @param cursor names the last entry of the page before, or is empty for the first page
 */
public record Page(String cursor, int limit) {
    public static final int MAX_LIMIT = 1000;

    /** @throws UserException if the limit is out of range */
    public Page {
        if (limit < 1 || limit > MAX_LIMIT) {
            throw new UserException("A page has at least 1 and at most " + MAX_LIMIT + " entries.");
        }
    }

    public static Page first(int limit) {
        return new Page("", limit);
    }
}
