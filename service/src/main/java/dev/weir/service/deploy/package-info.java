/** Makes pipelines into apps, copies them between stores, and removes them with their schedules, versions and other parts. */
@NullMarked
package dev.weir.service.deploy;

import org.jspecify.annotations.NullMarked;
