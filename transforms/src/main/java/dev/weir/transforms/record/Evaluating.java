package dev.weir.transforms.record;

import dev.weir.api.plugin.TaskContext;
import dev.weir.api.plugin.Transform;
import dev.weir.expressions.eval.Evaluation;
import dev.weir.expressions.eval.Evaluator;
import dev.weir.expressions.eval.Node;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.BatchTransformation;
import java.io.IOException;
import java.util.List;

/** A transform whose work on a batch is to evaluate some expressions, which share their repeated parts. */
interface Evaluating extends Transform {
    List<Node> expressions();

    /** See {@link Evaluator.Work}. */
    void transform(Batch input, Evaluation run, BatchEmitter emitter) throws IOException;

    @Override
    default BatchTransformation open(TaskContext task, int input) {
        Evaluator evaluator = new Evaluator(expressions());
        return (batch, emitter) -> evaluator.run(batch, (part, run) -> transform(part, run, emitter));
    }

    /** Whether any of the expressions could reject a record. */
    static boolean canFail(List<Node> expressions) {
        return expressions.stream().anyMatch(Node::canFail);
    }
}
