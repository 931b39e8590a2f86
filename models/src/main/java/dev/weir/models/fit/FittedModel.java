package dev.weir.models.fit;

import java.io.IOException;

/** A model that Tribuo has fitted. */
interface FittedModel {
    /** Tribuo's prediction for a row of the sample. */
    Score predict(double[] row);

    /** Writes the model's element, which predicts the same from the fields' own values. */
    void write(PmmlWriter pmml) throws IOException;
}
