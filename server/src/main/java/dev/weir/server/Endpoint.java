package dev.weir.server;

import java.io.IOException;

/** A route, and what answers it. */
record Endpoint(RouteSpec route, Handler handler) {
    /** Answers a request. */
    interface Handler {
        Reply handle(Request request) throws IOException;
    }
}
