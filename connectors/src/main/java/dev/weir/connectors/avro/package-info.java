/** Reads and writes Avro container files, and decodes Avro messages, with the Avro library. */
@NullMarked
package dev.weir.connectors.avro;

import org.jspecify.annotations.NullMarked;
