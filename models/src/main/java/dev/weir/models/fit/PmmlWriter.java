package dev.weir.models.fit;

import dev.weir.api.UserException;
import dev.weir.models.sample.Variable;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Writes the parts of a PMML document that all kinds of model have. It writes no date, so the same model is the same bytes. */
final class PmmlWriter {
    private static final String CLUSTER = "cluster";

    private final XmlWriter xml;
    private final TrainingData data;
    private final Task task;

    PmmlWriter(Writer out, TrainingData data, Task task) throws IOException {
        this.xml = new XmlWriter(out);
        this.data = data;
        this.task = task;
    }

    XmlWriter xml() {
        return xml;
    }

    void write(FittedModel model, Map<QualityMeasure, Double> measures) throws IOException {
        xml.start("PMML", "xmlns", "http://www.dmg.org/PMML-4_4", "version", "4.4");
        xml.start("Header");
        for (Map.Entry<QualityMeasure, Double> measure : measures.entrySet()) {
            xml.empty("Extension", "name", measure.getKey(), "value", measure.getValue());
        }
        xml.empty("Application", "name", "Weir");
        xml.end();
        xml.start("DataDictionary");
        for (int variable = 0; variable < data.variables().size(); variable++) {
            dataField(variable);
        }
        xml.end();
        model.write(this);
        xml.end();
    }

    private void dataField(int position) throws IOException {
        Variable variable = data.variables().get(position);
        xml.start("DataField", "name", variable.name(), "optype", optype(variable), "dataType", dataType(variable));
        if (!variable.isCategory()) {
            // This makes an infinity an invalid value.
            xml.empty(
                    "Interval",
                    "closure",
                    "closedClosed",
                    "leftMargin",
                    -Double.MAX_VALUE,
                    "rightMargin",
                    Double.MAX_VALUE);
        }
        // Tribuo numbers classes in this order, and where two tie both it and the evaluator take the first.
        for (String category : data.categories(position)) {
            xml.empty("Value", "value", category);
        }
        xml.end();
    }

    private static String optype(Variable variable) {
        return variable.isCategory() ? "categorical" : "continuous";
    }

    private static String dataType(Variable variable) {
        return switch (variable.type().kind()) {
            case DOUBLE -> "double";
            case BOOLEAN -> "boolean";
            case LONG -> "integer";
            default -> "string";
        };
    }

    /** Starts the outermost model, with its inputs and its outputs. */
    void startModel(String element, Object... attributes) throws IOException {
        start(element, attributes);
        xml.start("MiningSchema");
        for (Variable feature : data.features()) {
            // A missing value gives no prediction, whichever kind of model it is.
            xml.empty("MiningField", "name", feature.name(), "missingValueTreatment", "returnInvalid");
        }
        targetField();
        xml.end();
        outputs();
    }

    /** Starts a model inside another that predicts the target from these fields. */
    void startInnerModel(String element, List<String> inputs, Object... attributes) throws IOException {
        start(element, attributes);
        xml.start("MiningSchema");
        miningFields(inputs);
        targetField();
        xml.end();
    }

    void miningFields(List<String> inputs) throws IOException {
        for (String input : inputs) {
            xml.empty("MiningField", "name", input);
        }
    }

    List<String> featureNames() {
        return data.features().stream().map(Variable::name).toList();
    }

    private void start(String element, Object[] attributes) throws IOException {
        xml.start(element, prepend("functionName", task.name().toLowerCase(Locale.ROOT), attributes));
    }

    private void targetField() throws IOException {
        if (task != Task.CLUSTERING) {
            xml.empty("MiningField", "name", data.target().name(), "usageType", "target");
        }
    }

    private void outputs() throws IOException {
        xml.start("Output");
        if (task == Task.CLUSTERING) {
            output(CLUSTER, "optype", "categorical", "dataType", "string", "feature", "predictedValue");
        } else {
            Variable target = data.target();
            String name = "predicted_" + target.name();
            output(name, "optype", optype(target), "dataType", dataType(target), "feature", "predictedValue");
            for (int position : data.sortedClasses()) {
                String value = data.classes().get(position);
                output("probability_" + value, "dataType", "double", "feature", "probability", "value", value);
            }
        }
        xml.end();
    }

    private void output(String name, Object... attributes) throws IOException {
        if (isVariable(name)) {
            throw new UserException("the model has an output \"" + name
                    + "\", and a field that it is trained on has the same name. Rename that field.");
        }
        xml.empty("OutputField", prepend("name", name, attributes));
    }

    private static Object[] prepend(String attribute, String value, Object[] others) {
        return Stream.concat(Stream.of(attribute, value), Stream.of(others)).toArray();
    }

    private boolean isVariable(String name) {
        return data.variables().stream().anyMatch(variable -> variable.name().equals(name));
    }

    /** Returns a name for an intermediate field of the model, which clashes with no variable and no output. */
    String innerName(String kind, int number) {
        String name = kind + "(" + number + ")";
        while (isVariable(name)) {
            name = "_" + name;
        }
        return name;
    }
}
