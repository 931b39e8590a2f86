/** Takes a run through its phases: recover, plan, execute and commit. */
@NullMarked
package dev.weir.etl.driver;

import org.jspecify.annotations.NullMarked;
