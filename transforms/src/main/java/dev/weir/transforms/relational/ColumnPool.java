package dev.weir.transforms.relational;

import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import java.util.ArrayList;
import java.util.List;

/** Makes the columns of one query, each with an id of its own. */
public final class ColumnPool {

    private final List<Column> columns = new ArrayList<>();

    public Column add(Field field) {
        columns.add(new Column(columns.size(), field));
        return columns.get(columns.size() - 1);
    }

    public Column add(String name, Type type) {
        return add(new Field(name, type));
    }

    /** New columns with the same fields. */
    public List<Column> copy(List<Column> originals) {
        return originals.stream().map(column -> add(column.field())).toList();
    }

    public Column get(int id) {
        return columns.get(id);
    }

    /** The id that the next column will have. */
    public int size() {
        return columns.size();
    }
}
