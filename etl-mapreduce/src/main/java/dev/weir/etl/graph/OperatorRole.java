package dev.weir.etl.graph;

import dev.weir.api.UserException;
import dev.weir.api.io.Action;
import dev.weir.api.io.FileSink;
import dev.weir.api.io.Sink;
import dev.weir.api.io.Source;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.plugin.Operator;
import dev.weir.api.plugin.Steps;
import dev.weir.api.plugin.Transform;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Which of the subtypes of the sealed {@link Operator} an operator implements. Java 17 cannot switch on a sealed type, so the engine switches
 * on this. The compiler then finds every switch that lacks a role.
 */
public enum OperatorRole {
    SOURCE(Source.class),
    TRANSFORM(Transform.class),
    KEYED(KeyedOperator.class),
    STEPS(Steps.class),
    FILE_SINK(FileSink.class),
    SINK(Sink.class),
    ACTION(Action.class);

    private static final ClassValue<OperatorRole> OF_CLASS = new ClassValue<>() {
        @Override
        protected OperatorRole computeValue(Class<?> operator) {
            List<OperatorRole> roles = Arrays.stream(values())
                    .filter(role -> role.type.isAssignableFrom(operator))
                    .toList();
            if (roles.size() > 1) {
                throw new UserException("has a plugin whose operator has more than one role: "
                        + roles.stream().map(role -> role.type.getSimpleName()).collect(Collectors.joining(" and "))
                        + ". Give each role a class of its own.");
            }
            return roles.get(0);
        }
    };

    private final Class<? extends Operator> type;

    OperatorRole(Class<? extends Operator> type) {
        this.type = type;
    }

    /** @throws UserException if the operator has several roles. The message is shown after the words "stage NAME" */
    public static OperatorRole of(Operator operator) {
        return OF_CLASS.get(operator.getClass());
    }

    /** Whether an operator with this role reads or writes a dataset. */
    public boolean hasDataset() {
        return switch (this) {
            case SOURCE, FILE_SINK, SINK -> true;
            case TRANSFORM, KEYED, STEPS, ACTION -> false;
        };
    }
}
