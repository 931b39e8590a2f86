/** The work that a server does without being asked. */
@NullMarked
package dev.weir.service.background;

import org.jspecify.annotations.NullMarked;
