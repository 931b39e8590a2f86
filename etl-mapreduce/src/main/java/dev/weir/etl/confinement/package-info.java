/** The restrictions on a pipeline that is not the administrator's. */
@NullMarked
package dev.weir.etl.confinement;

import org.jspecify.annotations.NullMarked;
