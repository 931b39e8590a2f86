package dev.weir.models.fit;

import java.io.IOException;

/** A model that Tribuo has fitted. */
interface FittedModel {
    /** Returns Tribuo's prediction for a row of the sample. */
    Score predict(double[] row);

    /** Writes the model's PMML element, which makes the same predictions from the fields' original, unscaled values. */
    void write(PmmlWriter pmml) throws IOException;
}
