package dev.weir.etl.plan;

import dev.weir.api.keyed.Exchange;
import dev.weir.api.plugin.Operator;
import dev.weir.api.plugin.ShippedFile;
import dev.weir.api.schema.Schema;
import dev.weir.etl.graph.OperatorHolder;
import dev.weir.etl.graph.PassOn;
import dev.weir.etl.graph.StepRole;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * A stage, or one of the steps that it is made of, as tasks see it. Steps refer to each other by their position in the plan.
 *
 * @param name the name of the step's stage
 * @param id the step's unique name. It equals {@code name} for the step that gives the stage's output
 * @param ports the readers of each of the step's ports
 * @param rejects the readers of the step's rejects, and the schema in which they get them
 * @param needed the slots of the step's output that later steps need
 * @param used the needed slots that are needed even if no record is rejected
 */
public record Step(
        String name,
        String id,
        String type,
        Operator operator,
        Schema schema,
        List<List<Edge>> ports,
        List<String> portNames,
        Rejects rejects,
        BitSet needed,
        BitSet used,
        Sharing sharing,
        StepRole owner)
        implements Serializable, OperatorHolder {

    /**
     * The prefix of the name of a port on which a stream's step emits its state for the next batch. No plugin's port can have this prefix.
     */
    public static final String STATE = ".state";

    /** Identifies one input of one step. */
    public record Edge(int step, int input) implements Serializable {}

    /**
     * Where a step's rejects go. If there are no readers, a reject fails the run.
     *
     * @param unexpected whether the plan assumes that the step has no rejects, and so does not bring it the fields that only a reject would
     *     hold
     */
    public record Rejects(List<Edge> readers, Schema schema, boolean unexpected) implements Serializable {}

    /**
     * How a keyed step's records are distributed among tasks.
     *
     * @param broadcast the input that every task loads in place of a shuffle, or -1 if the step is not a broadcast join
     */
    public record Sharing(int broadcast, int reducers, int buckets) implements Serializable {
        static final Sharing NONE = new Sharing(-1, 0, 1);
    }

    Step with(Sharing other) {
        return new Step(name, id, type, operator, schema, ports, portNames, rejects, needed, used, other, owner);
    }

    Step with(Operator other) {
        return new Step(name, id, type, other, schema, ports, portNames, rejects, needed, used, sharing, owner);
    }

    Step with(BitSet neededSlots, BitSet usedSlots) {
        return new Step(
                name, id, type, operator, schema, ports, portNames, rejects, neededSlots, usedSlots, sharing, owner);
    }

    Step expectingNoRejects() {
        Rejects none = new Rejects(rejects.readers(), rejects.schema(), true);
        return new Step(name, id, type, operator, schema, ports, portNames, none, needed, used, sharing, owner);
    }

    /** Returns a placeholder step that does nothing, and only keeps the positions of the other steps in the plan unchanged. */
    Step emptied() {
        return new Step(
                "",
                "",
                "",
                new PassOn(),
                Schema.EMPTY,
                List.of(),
                List.of(),
                new Rejects(List.of(), Schema.EMPTY, false),
                new BitSet(),
                new BitSet(),
                Sharing.NONE,
                owner);
    }

    /** Whether the step's second half starts in a reducer. */
    public boolean isShuffled() {
        return isKeyed() && sharing.broadcast() < 0;
    }

    /** Whether records that arrive at this input leave the task as bytes, and go no further in it. */
    public boolean sends(int input) {
        return isKeyed() && (sharing.broadcast() < 0 || sharing.broadcast() == input);
    }

    public List<ShippedFile> shipped() {
        return operator instanceof ShippedFile.Holder holder ? holder.shipped() : List.of();
    }

    public List<Edge> readers() {
        return Stream.concat(ports.stream().flatMap(List::stream), rejects.readers().stream())
                .toList();
    }

    /** Whether the step's buckets are ranges of keys. The ranges are not known until all its records have been stored and sampled. */
    public boolean isRanged() {
        return hasExchange(Exchange.TOTAL_ORDER) && sharing.buckets() > 1;
    }

    /** Whether the step is a gate: it only checks its input as a whole, and has no output. */
    public boolean isGate() {
        return isKeyed() && ports.isEmpty();
    }

    /** Whether the step's output is its stage's output, and so is counted and previewed. */
    public boolean isOutput() {
        return owner.role() == StepRole.Role.OUTPUT;
    }

    public boolean isReread() {
        return owner.role() == StepRole.Role.REREAD;
    }
}
