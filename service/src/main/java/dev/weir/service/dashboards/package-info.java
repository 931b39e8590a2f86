/** Dashboards, and the queries that draw their charts from all the rows of a dataset. */
@NullMarked
package dev.weir.service.dashboards;

import org.jspecify.annotations.NullMarked;
