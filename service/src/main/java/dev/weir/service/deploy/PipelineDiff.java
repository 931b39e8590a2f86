package dev.weir.service.deploy;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.weir.api.UserException;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import dev.weir.metadata.entity.Document;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How two texts of a pipeline differ: by their stages, by their lines, and by the files that they carry. */
public record PipelineDiff(PipelineText from, PipelineText to) {
    private static final int MAX_LINES = 10_000;
    private static final int CONTEXT_LINES = 3;

    public Map<String, Object> toJson() throws IOException {
        Map<String, Object> before = stages(from);
        Map<String, Object> after = stages(to);
        return new Document()
                .with(
                        "added",
                        after.keySet().stream()
                                .filter(name -> !before.containsKey(name))
                                .toList())
                .with(
                        "removed",
                        before.keySet().stream()
                                .filter(name -> !after.containsKey(name))
                                .toList())
                .with(
                        "changed",
                        after.keySet().stream()
                                .filter(name ->
                                        before.containsKey(name) && !Objects.equals(before.get(name), after.get(name)))
                                .toList())
                .with("files", changedFiles())
                .with(
                        "diff",
                        Stream.concat(
                                        Stream.of(lines()),
                                        changedFiles().stream().map(path -> "The file " + path + " differs."))
                                .filter(part -> !part.isEmpty())
                                .collect(Collectors.joining("\n")))
                .members();
    }

    private List<String> changedFiles() {
        return to.files().keySet().stream()
                .filter(path -> from.files().containsKey(path)
                        && !Objects.equals(from.files().get(path), to.files().get(path)))
                .toList();
    }

    private String lines() {
        List<String> before = from.text().lines().toList();
        List<String> after = to.text().lines().toList();
        if (Math.max(before.size(), after.size()) > MAX_LINES) {
            throw new UserException("Pipelines of more than " + MAX_LINES + " lines are not compared.");
        }
        return String.join(
                "\n",
                UnifiedDiffUtils.generateUnifiedDiff(
                        from.name(), to.name(), before, DiffUtils.diff(before, after), CONTEXT_LINES));
    }

    private static Map<String, Object> stages(PipelineText text) throws IOException {
        Map<String, Object> stages = new LinkedHashMap<>();
        for (Tree stage : PipelineFile.readMapping("the pipeline", new Problems(text))
                .map(top -> top.items("stages"))
                .orElse(List.of())) {
            if (stage instanceof Tree.Mapping block) {
                stages.put(
                        block.get("name").orElse(block) instanceof Tree.Scalar name
                                ? name.text()
                                : "stage" + (stages.size() + 1),
                        block.toValues(Tree.Scalar::text));
            }
        }
        return stages;
    }
}
