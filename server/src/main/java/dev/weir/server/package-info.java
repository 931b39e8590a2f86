/** The REST API and the studio over HTTP. Each route reads a request, calls one operation of the service, and writes its result as JSON. */
@NullMarked
package dev.weir.server;

import org.jspecify.annotations.NullMarked;
