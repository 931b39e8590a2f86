package dev.weir.transforms.join;

import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.expressions.bind.TypeRules;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Call;
import dev.weir.expressions.eval.Logic;
import dev.weir.expressions.eval.Need;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The keys on which two inputs match.
 *
 * @param nodes the key expressions of each input
 * @param shared maps the slot of each right key to the slot of its left key, if the two have the same name
 */
record JoinKeys(List<List<Node>> nodes, Map<Integer, Integer> shared) {
    /** Binds the keys, and adds to the flow that they are read. */
    static JoinKeys bind(Map<Name, Name> names, Schema left, Schema right, StageContext context, FieldFlow flow) {
        JoinKeys keys = new JoinKeys(List.of(new ArrayList<>(), new ArrayList<>()), new HashMap<>());
        names.forEach((leftName, rightName) -> {
            FieldRef a = context.field(left, leftName);
            FieldRef b = context.field(right, rightName);
            TypeRules rules = new TypeRules(context);
            List<Node> pair = rules.comparable(
                    List.of(like(a, b, rules, leftName), like(b, a, rules, rightName)), leftName.location());
            for (int input = 0; input < 2; input++) {
                keys.nodes.get(input).add(pair.get(input));
                flow.reads(input, List.of((input == 0 ? a : b).path().root()))
                        .rejects(flow.rejects()
                                || !(pair.get(input) instanceof Node.Slot
                                        || pair.get(input) instanceof Node.Nested
                                        || pair.get(input) instanceof Node.Member));
            }
            if (a.slot() >= 0
                    && b.slot() >= 0
                    && a.path().isTopLevel()
                    && b.path().isTopLevel()
                    && a.path().root().equalsIgnoreCase(b.path().root())) {
                keys.shared.put(b.slot(), a.slot());
            }
        });
        return keys;
    }

    /** Requires a key of type {@code any} to be of the other key's kind. Otherwise "1" would silently fail to match 1. */
    private static Typed like(FieldRef key, FieldRef other, TypeRules rules, Name name) {
        return rules.require(Typed.of(key), needOf(key.type(), other.type()), name.location());
    }

    private static Need needOf(Type key, Type other) {
        if (!key.is(Type.Kind.ANY)) {
            return Need.ANY;
        }
        return other.isNumber()
                ? Need.NUMBER
                : other.is(Type.Kind.STRING) ? Need.TEXT : other.isMoment() ? Need.MOMENT : Need.ANY;
    }

    /** Adds the check that {@link #like} makes to keys that are already bound, and records in the flow that the keys are read. */
    static List<List<Node>> checked(List<List<Node>> keys, JoinLayout layout, FieldFlow flow) {
        List<List<Node>> checked = List.of(new ArrayList<>(), new ArrayList<>());
        for (int input = 0; input < 2; input++) {
            for (int i = 0; i < keys.get(input).size(); i++) {
                Node key = keys.get(input).get(i);
                // A key that replaces nulls with a placeholder mixes two kinds of value on purpose, so it is not
                // checked.
                Need need = key instanceof Logic.Coalesce
                        ? Need.ANY
                        : needOf(key.type(), keys.get(1 - input).get(i).type());
                Node own = need == Need.ANY ? key : new Call(new Need.Check(need, ""), List.of(key));
                checked.get(input).add(own);
                flow.reads(input, Nodes.fields(own, layout.input(input))).rejects(flow.rejects() || own.canFail());
            }
        }
        return checked;
    }
}
