package dev.weir.lake.table;

import dev.weir.api.io.SourceContext;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Name;
import java.util.List;
import java.util.Optional;

/**
 * What a stage wants to write to a table.
 *
 * @param omitted the fields of the input that are not stored
 */
public record WriteRequest(
        WriteMode mode,
        List<Name> partitionBy,
        Optional<Expression> replaceWhere,
        List<Name> keys,
        List<Name> orderBy,
        Optional<Expression> deleteWhere,
        List<Name> omitted,
        SourceContext context) {}
