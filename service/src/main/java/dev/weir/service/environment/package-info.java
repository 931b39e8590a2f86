/** What a namespace's pipelines are planned with: their configuration, plugins, datasets and connections. */
@NullMarked
package dev.weir.service.environment;

import org.jspecify.annotations.NullMarked;
