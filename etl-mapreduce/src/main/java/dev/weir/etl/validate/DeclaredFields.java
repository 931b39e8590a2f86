package dev.weir.etl.validate;

import dev.weir.api.plugin.StagePlan;
import dev.weir.etl.text.Tree;
import java.util.List;

/** Marks the fields that a stage's {@code schema} property names as declared, whichever plugin the stage has. */
final class DeclaredFields {
    private DeclaredFields() {}

    static StagePlan mark(StagePlan plan, Tree.Mapping properties) {
        Tree.Entry schema = properties.entries().get("schema");
        if (schema == null || !(schema.value() instanceof Tree.Mapping types)) {
            return plan;
        }
        return new StagePlan(
                plan.operator(),
                plan.schema().declaring(List.copyOf(types.entries().keySet())),
                plan.flow(),
                plan.ports(),
                plan.discarded());
    }
}
