/** Builds the Hadoop job for one job of the plan, and runs it in this process or submits it to YARN. */
@NullMarked
package dev.weir.etl.job;

import org.jspecify.annotations.NullMarked;
