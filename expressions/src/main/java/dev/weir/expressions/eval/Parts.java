package dev.weir.expressions.eval;

import dev.weir.api.value.Text;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.util.ArrayList;
import java.util.List;

/** Puts one vector together from several, each of which gives the values of its own rows. */
final class Parts {
    private final List<Vector> vectors = new ArrayList<>();
    private final List<Selection> selections = new ArrayList<>();
    private final Evaluation run;

    Parts(Evaluation run) {
        this.run = run;
    }

    /** Adds the values of some rows, which must not be in any other part. Rows that have an error are left out. */
    Parts add(Vector values, Selection wanted) {
        Selection rows = run.survivors(wanted);
        if (!rows.isEmpty()) {
            vectors.add(values);
            selections.add(rows);
        }
        return this;
    }

    Vector build() {
        if (vectors.size() == 1) {
            return vectors.get(0);
        }
        boolean areLabels = !vectors.isEmpty();
        for (Vector vector : vectors) {
            areLabels &= vector instanceof ConstantVector && (vector.isNull(0) || vector.content(0) instanceof Text);
        }
        if (areLabels) {
            return asDictionary();
        }
        VectorBuilder whole = new VectorBuilder(run.size());
        for (int part = 0; part < vectors.size(); part++) {
            Vector vector = vectors.get(part);
            Selection rows = selections.get(part);
            if (vector instanceof ConstantVector) {
                copy(Vectors.flat(vector, rows, run.size()), 0, rows, whole);
            } else {
                copy(vector, -1, rows, whole);
            }
        }
        return whole.build();
    }

    private static void copy(Vector from, int mask, Selection rows, VectorBuilder whole) {
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            whole.copy(all[i], from, all[i] & mask);
        }
    }

    /** Builds a dictionary vector from parts that are all constant texts or nulls, so that later stages can process each text once. */
    private Vector asDictionary() {
        VectorBuilder entries = new VectorBuilder(vectors.size());
        int[] ids = new int[run.size()];
        for (int part = 0; part < vectors.size(); part++) {
            entries.set(part, vectors.get(part).content(0));
            Selection rows = selections.get(part);
            for (int i = 0; i < rows.count(); i++) {
                ids[rows.rows()[i]] = part;
            }
        }
        Vector labels = entries.build();
        return labels instanceof ConstantVector ? labels : new DictionaryVector(labels, vectors.size(), ids);
    }
}
