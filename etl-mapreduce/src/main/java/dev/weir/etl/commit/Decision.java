package dev.weir.etl.commit;

import dev.weir.api.io.CommitMessage;
import dev.weir.etl.task.StageCounts;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What a run has decided to commit.
 *
 * @param messages the commit messages of the committed task attempts, for each sink that stages its own output
 */
public record Decision(Map<String, List<CommitMessage>> messages, Map<String, StageCounts> counts) {
    String format() throws IOException {
        CheckpointProperties notes = new CheckpointProperties().with("stages", String.join("\n", counts.keySet()));
        messages.forEach((stage, each) -> {
            notes.with(
                    "attempts." + stage,
                    each.stream().map(CommitMessage::attempt).collect(Collectors.joining("\n")));
            IntStream.range(0, each.size())
                    .filter(index -> !each.get(index).text().isEmpty())
                    .forEach(index ->
                            notes.with(messageKey(stage, index), each.get(index).text()));
        });
        counts.forEach((stage, each) -> notes.withAll("counts." + stage + "\n", each.toMap()));
        counts.forEach((stage, each) -> notes.withAll("measures." + stage + "\n", each.measures()));
        return notes.format();
    }

    private static String messageKey(String stage, int index) {
        return "message." + stage + "\n" + index;
    }

    static Decision parse(String text) throws IOException {
        CheckpointProperties notes = CheckpointProperties.parse(text);
        Decision decision = new Decision(new HashMap<>(), new LinkedHashMap<>());
        notes.all("attempts.").forEach((stage, each) -> {
            List<String> attempts = each.lines().toList();
            decision.messages.put(
                    stage,
                    IntStream.range(0, attempts.size())
                            .mapToObj(index ->
                                    new CommitMessage(attempts.get(index), notes.get(messageKey(stage, index))))
                            .toList());
        });
        notes.get("stages")
                .lines()
                .forEach(stage -> decision.counts.put(stage, StageCounts.of(notes.all("counts." + stage + "\n"))));
        decision.counts.forEach((stage, each) -> notes.all("measures." + stage + "\n")
                .forEach((name, value) -> each.measure(name, Double.parseDouble(value))));
        return decision;
    }
}
