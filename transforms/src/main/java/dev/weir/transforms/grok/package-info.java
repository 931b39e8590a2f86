/** The {@code grok} stage, which runs Logstash's patterns with the Ruby regular expression syntax that they were written for. */
@NullMarked
package dev.weir.transforms.grok;

import org.jspecify.annotations.NullMarked;
