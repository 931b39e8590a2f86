package dev.weir.models.fit;

import java.io.IOException;

/** Hears between the rounds of a long fit that it is still at work. */
@FunctionalInterface
public interface Progress {
    /** @throws IOException if the fit should stop */
    void report() throws IOException;
}
