/** What every request has in common, whichever way it came: the JSON that it brings, and the ways in which it is refused. */
@NullMarked
package dev.weir.service.request;

import org.jspecify.annotations.NullMarked;
