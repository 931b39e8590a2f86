/** Makes pipelines into apps, copies them between stores, and removes them with all that hangs on them. */
@NullMarked
package dev.weir.service.deploy;

import org.jspecify.annotations.NullMarked;
