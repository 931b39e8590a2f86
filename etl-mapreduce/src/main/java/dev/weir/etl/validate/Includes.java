package dev.weir.etl.validate;

import dev.weir.api.UserException;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Stage;
import dev.weir.etl.config.ConfigBinder;
import dev.weir.etl.confinement.Confinement;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.Port;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.plugins.Include;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Replaces each {@code include} stage with the stages of its file. The last of those stages takes the include's name, and each of the
 * others is named {@code INCLUDE/STAGE}.
 */
public final class Includes {
    /** The configuration property that holds the folder of a pipeline file whose text has been passed on without its path. */
    public static final String FOLDER = "weir.pipeline-folder";

    private static final String INPUT = "input";
    private static final int MOST_LEVELS = 10;

    private final PipelineFile file;
    private final Validator validator;
    private final Problems problems;
    private final List<PipelineFile.StageEntry> stages = new ArrayList<>();
    private final List<LocalFiles.Named> named = new ArrayList<>();
    private final List<PipelineText> texts = new ArrayList<>();

    /** Expands a file. What is wrong is added to the problems. */
    public Includes(PipelineFile file, Validator validator, Problems problems) throws IOException {
        this.file = file;
        this.validator = validator;
        this.problems = problems;
        for (PipelineFile.StageEntry stage : file.stages()) {
            add(stage, List.of());
        }
    }

    public PipelineFile expanded() {
        return file.with(stages);
    }

    /** The files that were asked for, whether or not they could be read. */
    public List<LocalFiles.Named> files() {
        return named;
    }

    /** The texts of the included files that could be read. */
    public List<PipelineText> texts() {
        return texts;
    }

    /**
     * @param open the included files that contain the stage, the outermost first
     */
    private void add(PipelineFile.StageEntry stage, List<LocalFiles.Named> open) throws IOException {
        if (!stage.type().text().equals(Include.TYPE)) {
            stages.add(stage);
            return;
        }
        try {
            if (expand(stage, open)) {
                return;
            }
        } catch (UserException e) {
            problems.add(pathOf(stage), "stage \"" + stage.name().text() + "\" " + e.reason(), e);
        }
        // A stage with an empty type is skipped in validation, so the stages around it can still be checked.
        stages.add(new PipelineFile.StageEntry(
                stage.name(), new Name("", stage.type().location()), stage.from(), stage.properties(), stage.origin()));
    }

    private static Location pathOf(PipelineFile.StageEntry stage) {
        return stage.properties().get("path").orElse(stage.properties()).location();
    }

    private boolean expand(PipelineFile.StageEntry stage, List<LocalFiles.Named> open) throws IOException {
        Parameters parameters = file.parametersOf(stage);
        if (parameters.confinement().isPresent()) {
            throw new UserException("is an include, which " + Confinement.RESERVED + ".");
        } else if (!parameters.areSet(stage.properties().only(List.of("path")))
                || new ConfigBinder("stage \"" + stage.name().text() + "\"", parameters, problems)
                        .bind(Include.Config.class, stage.properties())
                        .isEmpty()) {
            return false;
        }
        LocalFiles.Named own =
                locate((Tree.Scalar) stage.properties().get("path").orElseThrow(), parameters, open);
        named.add(own);
        if (open.size() == MOST_LEVELS
                || open.stream().anyMatch(outer -> outer.name().equals(own.name()))) {
            throw new UserException(
                    "includes " + own.name() + " within itself, or past the limit of " + MOST_LEVELS + " levels.");
        } else if (named.size() > PipelineFile.MAX_STAGES || stages.size() > PipelineFile.MAX_STAGES) {
            throw new UserException("takes the pipeline past the limit of " + PipelineFile.MAX_STAGES + " stages.");
        }
        java.nio.file.Path path = java.nio.file.Path.of(LocalFiles.locate(own, problems.text(), validator.datasets()));
        if (!Files.isRegularFile(path)) {
            throw UserException.lacking("finds no file " + own.name()
                    + ", either beside the file that names it or in the working directory.");
        }
        PipelineText text = new PipelineText(own.name(), PipelineText.read(path).text());
        texts.add(text);
        Optional<PipelineFile.Included> included = file.include(stage, pathOf(stage), text, problems);
        if (included.isPresent()) {
            for (PipelineFile.StageEntry inner : wire(stage, included.get())) {
                add(inner, Stream.concat(open.stream(), Stream.of(own)).toList());
            }
        }
        return included.isPresent();
    }

    /**
     * Finds an included file beside the file that names it, or else in the working directory. The file's name, under which a deployed app
     * stores it, is its path relative to the pipeline's own file, and so does not depend on any disk.
     */
    private LocalFiles.Named locate(Tree.Scalar written, Parameters parameters, List<LocalFiles.Named> open) {
        LocalFiles.Named given = LocalFiles.Named.of(written, parameters);
        LocalFiles.Named outer = open.isEmpty()
                ? new LocalFiles.Named(
                        "",
                        validator.configuration().getRaw(FOLDER) == null
                                ? problems.text().name()
                                : validator.configuration().getRaw(FOLDER) + "/-",
                        true)
                : open.get(open.size() - 1);
        try {
            java.nio.file.Path beside = java.nio.file.Path.of(outer.path()).resolveSibling(given.path());
            return new LocalFiles.Named(
                    java.nio.file.Path.of(outer.name())
                            .resolveSibling(given.name())
                            .normalize()
                            .toString(),
                    Files.exists(beside) ? beside.toString() : given.path(),
                    given.isLiteral() && outer.isLiteral());
        } catch (java.nio.file.InvalidPathException e) {
            throw new UserException("cannot use its path: " + e.getReason() + ".", e);
        }
    }

    /** The file's stages, with the names that they have in the whole pipeline. */
    private List<PipelineFile.StageEntry> wire(PipelineFile.StageEntry stage, PipelineFile.Included included) {
        Map<String, String> names = new HashMap<>();
        List<String> inputs = !stage.from().isEmpty()
                ? stage.from().stream().map(Name::text).toList()
                : stages.isEmpty()
                        ? List.of()
                        : List.of(stages.get(stages.size() - 1).name().text());
        List<String> inputNames = IntStream.range(0, inputs.size())
                .mapToObj(input -> INPUT + (input == 0 ? "" : input + 1))
                .toList();
        IntStream.range(0, inputs.size()).forEach(input -> names.put(inputNames.get(input), inputs.get(input)));
        included.stages()
                .forEach(inner -> names.put(
                        inner.name().text(),
                        stage.name().text() + "/" + inner.name().text()));
        List<PipelineFile.StageEntry> wired = new ArrayList<>();
        List<String> above = inputNames;
        for (PipelineFile.StageEntry inner : included.stages()) {
            Plugin<?> plugin = validator.plugins().find(inner.type().text());
            boolean isSource = plugin != null && Plugins.describe(plugin).inputs() == Stage.Inputs.NONE;
            List<Name> from = !inner.from().isEmpty() || isSource
                    ? inner.from()
                    : above.stream()
                            .map(name -> new Name(name, inner.name().location()))
                            .toList();
            boolean isLast = wired.size() == included.stages().size() - 1;
            wired.add(new PipelineFile.StageEntry(
                    isLast
                            ? stage.name()
                            : new Name(
                                    stage.name().text() + "/" + inner.name().text(),
                                    inner.name().location()),
                    inner.type(),
                    from.stream()
                            .map(name -> outerName(name, names, included, stage))
                            .toList(),
                    inner.properties(),
                    Optional.of(new PipelineFile.Origin(
                            included.parameters(), from.stream().map(Name::text).toList()))));
            above = List.of(inner.name().text());
        }
        return wired;
    }

    /**
     * Translates an input's name in the included file to its name in the whole pipeline. An unknown name is prefixed too, so that it cannot
     * match a stage of the including file and is reported like any unknown stage.
     */
    private static Name outerName(
            Name inner, Map<String, String> names, PipelineFile.Included included, PipelineFile.StageEntry stage) {
        Port port = Port.parse(inner.text());
        boolean isLast = included.stages()
                .get(included.stages().size() - 1)
                .name()
                .text()
                .equals(port.stage());
        String outer = isLast
                ? stage.name().text()
                : names.getOrDefault(port.stage(), stage.name().text() + "/" + port.stage());
        return new Name(outer + inner.text().substring(port.stage().length()), inner.location());
    }
}
