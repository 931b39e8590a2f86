package dev.weir.models.train;

import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.models.fit.Task;
import dev.weir.models.sample.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds a model's features and its target in the stage's input, and reports those that a model cannot take. */
record Variables(StageContext context) {
    private static final int MAX_FEATURES = 1000;

    /**
     * @param task the task that the stage's properties ask for. If it is empty, a numeric target means regression and any other means
     *     classification
     */
    Variable target(Name name, Optional<Task> task) {
        Variable found = bind(name);
        Type type = found.field().type();
        boolean isClass = task.map(each -> each == Task.CLASSIFICATION).orElse(found.isCategory());
        if (!isClass && found.isCategory()) {
            context.typeError(
                    name.location(),
                    "needs a number as the target of a regression, and \"" + name.text() + "\" is " + type
                            + ". To predict a category, use a logistic regression, a tree or a forest.");
        } else if (isClass && !found.isCategory()) {
            if (type.isNumber() && !(type.isExact() && type.scale() == 0)) {
                context.typeError(
                        name.location(),
                        "needs text, a boolean or a whole number as its classes, and \"" + name.text() + "\" is " + type
                                + ".");
            }
            return new Variable(found.name(), found.field(), Type.LONG);
        }
        return found;
    }

    /**
     * @param named the features that the stage lists. If it is empty, every field but the target is a feature
     */
    List<Variable> features(List<Name> named, Optional<Variable> target) {
        List<Name> names = named.isEmpty() ? allBut(target) : named;
        List<Variable> features = new ArrayList<>();
        for (Name name : names) {
            Variable feature = bind(name);
            if (target.filter(other -> isSame(feature, other)).isPresent()) {
                context.error(name.location(), "has its target \"" + name.text() + "\" among its features.");
            } else if (features.stream().anyMatch(other -> isSame(feature, other))) {
                context.error(name.location(), "has the feature \"" + name.text() + "\" twice.");
            }
            features.add(feature);
        }
        boolean hasNone = names.isEmpty() && context.input().extent() != Schema.Extent.UNKNOWN;
        if (hasNone || names.size() > MAX_FEATURES) {
            context.typeError(
                    context.locate("features"),
                    "needs from 1 to " + MAX_FEATURES + " features, and has " + names.size() + ".");
        }
        return features;
    }

    private static boolean isSame(Variable one, Variable other) {
        return one.field().path().equals(other.field().path());
    }

    private List<Name> allBut(Optional<Variable> target) {
        String left = target.map(variable -> variable.field().path().root()).orElse(null);
        return context.input().names().stream()
                .filter(name -> !name.equals(left))
                .map(name -> new Name(name, context.locate("features")))
                .toList();
    }

    private Variable bind(Name name) {
        FieldRef field = context.field(context.input(), name);
        Type type = field.type();
        String subject = "cannot train on \"" + name.text() + "\"";
        if (!Variable.fitsInXml(name.text())) {
            context.error(name.location(), subject + ", whose name has a character that PMML cannot hold.");
        } else if (type.is(Type.Kind.STRING) && isAccidentalText(field.field())) {
            context.typeError(
                    name.location(),
                    subject + ", which looks like numbers or dates and is read as text: " + whyText(field.field())
                            + " Declare its type in the source's `schema`, as `string` if its values are categories.");
        } else if (field.slot() >= 0 && !isCategory(type) && !type.isNumber() && !type.is(Type.Kind.NULL)) {
            context.typeError(
                    name.location(),
                    subject + ", which is " + type
                            + ". A model takes numbers, text and booleans. Derive one of those from it, or leave it out of `features`.");
        }
        return new Variable(name.text(), field, isCategory(type) ? type : Type.DOUBLE);
    }

    private static boolean isCategory(Type type) {
        return type.is(Type.Kind.STRING) || type.is(Type.Kind.BOOLEAN);
    }

    /**
     * Whether a field was inferred as text although it looks like numbers or dates. One mistyped cell must not turn a column of numbers
     * into categories.
     */
    private static boolean isAccidentalText(Field field) {
        return !field.declared()
                && !(field.oddValue().isEmpty() && field.doubt().isEmpty());
    }

    private static String whyText(Field field) {
        return field.doubt().isEmpty() ? "it holds " + field.oddValue() + "." : field.doubt();
    }
}
