package dev.weir.transforms.order;

import dev.weir.api.UserException;
import dev.weir.api.plugin.Guessing;
import dev.weir.api.plugin.TaskContext;
import dev.weir.expressions.eval.OrderedText;
import dev.weir.values.batch.BatchSender;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An operator that orders records, and checks that the text it orders by is really text. Each task samples the values, and the run fails if
 * together they look like numbers or dates whose order differs from their order as text. The check is made where the order is used, so it
 * covers text from any source or expression and costs other pipelines nothing.
 */
public interface TextOrderCheck extends Guessing {
    /** Wraps a sender so that it also samples these values. Returns the sender itself if there are none. */
    static BatchSender sampling(BatchSender sender, List<OrderedText> values, TaskContext task) {
        return values.isEmpty() ? sender : new SamplingSender(sender, values, task);
    }

    @Override
    default Optional<Revision> verify(List<Serializable> findings) {
        Map<String, TextSample> merged = new LinkedHashMap<>();
        for (Serializable finding : findings) {
            if (finding instanceof TextSample sample) {
                merged.computeIfAbsent(sample.subject(), TextSample::new).addAll(sample);
            }
        }
        for (TextSample sample : merged.values()) {
            Optional<String> problem = sample.problem();
            if (problem.isPresent()) {
                throw new UserException(problem.get());
            }
        }
        return Optional.empty();
    }
}
