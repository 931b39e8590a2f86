package dev.weir.preview.golden;

import dev.weir.api.UserException;
import dev.weir.etl.confinement.Confinement;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Secrets;
import dev.weir.preview.compare.StageComparison;
import dev.weir.preview.compare.StageRecords;
import dev.weir.preview.run.Deployment;
import dev.weir.preview.run.PreviewManager;
import dev.weir.preview.run.PreviewRequest;
import dev.weir.preview.run.PreviewResult;
import dev.weir.preview.sample.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One case, in a folder {@code PIPELINE.tests/NAME}. */
public record GoldenCase(Path folder) {
    private static final String NAME = "[\\p{L}\\p{N}][\\p{L}\\p{N}_-]{0,99}";

    private static Path casesOf(Path pipeline) {
        return pipeline.resolveSibling(pipeline.getFileName().toString().replaceFirst("\\.[^.]*$", "") + ".tests");
    }

    /** @throws UserException if the name is not valid as the name of a case's folder */
    public static GoldenCase of(Path pipeline, String name) {
        if (!name.matches(NAME)) {
            throw new UserException("A case's name is letters, digits, hyphens and underscores, not \"" + name + "\".");
        }
        return new GoldenCase(casesOf(pipeline).resolve(name));
    }

    /** A pipeline's cases, by name. */
    public static List<GoldenCase> all(Path pipeline) throws IOException {
        if (!Files.isDirectory(casesOf(pipeline))) {
            return List.of();
        }
        try (Stream<Path> folders = Files.list(casesOf(pipeline))) {
            return folders.filter(folder ->
                            CaseFiles.PARTS.stream().map(folder::resolve).anyMatch(Files::exists)
                                    && !folder.getFileName().toString().startsWith("."))
                    .sorted()
                    .map(GoldenCase::new)
                    .toList();
        }
    }

    /** Returns the contents of the files of a pipeline's cases, by their paths in the cases' folder, such as {@code small/case.json}. */
    public static Map<String, String> pack(Path pipeline) throws IOException {
        Map<String, String> texts = new TreeMap<>();
        for (GoldenCase each : all(pipeline)) {
            try (Stream<Path> files = Files.walk(each.folder, 2)) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    String name = casesOf(pipeline).relativize(file).toString();
                    if (isPart(name)) {
                        texts.put(name, Files.readString(file));
                    }
                }
            }
        }
        return texts;
    }

    /** Whether a path is that of a case's file. No such path leads out of the case. */
    private static boolean isPart(String path) {
        return path.matches(NAME + "/(case\\.json|(input|expected)/[\\w%+.-]{1,240}\\.jsonl)");
    }

    /** @throws UserException unless each path is one that {@link #pack} could give */
    public static void requireParts(Map<String, String> texts) {
        for (String path : texts.keySet()) {
            if (!isPart(path)) {
                throw new UserException(path + " is not a file of a golden case.");
            }
        }
    }

    /** Writes the files that {@link #pack} returned into the cases' folder beside a pipeline. */
    public static void unpack(Map<String, String> texts, Path pipeline) throws IOException {
        requireParts(texts);
        for (Map.Entry<String, String> text : texts.entrySet()) {

            Path file = casesOf(pipeline).resolve(text.getKey());
            Files.createDirectories(file.getParent());
            Files.writeString(file, text.getValue(), java.nio.file.StandardOpenOption.CREATE_NEW);
        }
    }

    private CaseFiles files() {
        return new CaseFiles(folder);
    }

    public String name() {
        return folder.getFileName().toString();
    }

    public boolean exists() {
        return Files.exists(folder);
    }

    /**
     * Saves the samples of a preview, then runs the pipeline on what was saved and saves what each stage gives. A case of the same
     * name is replaced only once all that has worked.
     *
     * @throws UserException if the preview does not complete
     */
    public void record(
            PreviewManager manager,
            String namespace,
            PreviewRequest request,
            Optional<Confinement> bounds,
            Consumer<String> warnings)
            throws IOException, Deployment.Failed {
        if (exists() && !Files.exists(folder.resolve(CaseFiles.MANIFEST))) {
            throw new UserException("Will not replace " + folder + ", which is not a case.");
        }
        Deployment real = manager.deploy(namespace, request, bounds);
        Map<String, Sample> samples =
                complete(manager, namespace, real, warnings).samples();
        Files.createDirectories(folder.getParent());
        GoldenCase draft =
                new GoldenCase(Files.createDirectory(folder.resolveSibling("." + name() + "-" + UUID.randomUUID())));
        try {
            draft.files().writeInput(request, samples, real.secrets());
            for (String reference : real.secrets().referencesIn(draft.files().readInput())) {
                warnings.accept("A source's own records hold the value of " + reference
                        + ", so the case holds it too. If it is secret, record the case on other records.");
            }
            Deployment replay = draft.deploy(manager, namespace, request.text(), bounds);
            draft.files().writeExpected(StageRecords.of(complete(manager, namespace, replay, note -> {})));
            // Only the case's own files are replaced, so that a note which someone left in its folder stays.
            Files.createDirectories(folder);
            for (String part : CaseFiles.PARTS) {
                org.apache.commons.io.FileUtils.deleteQuietly(
                        folder.resolve(part).toFile());
                Files.move(draft.folder.resolve(part), folder.resolve(part));
            }
        } finally {
            org.apache.commons.io.FileUtils.deleteDirectory(draft.folder.toFile());
        }
    }

    /**
     * Runs the pipeline on the case's samples, and compares each stage with what was recorded.
     *
     * @throws UserException if the case cannot be read, or the pipeline does not complete on it
     */
    public StageComparison run(
            PreviewManager manager,
            String namespace,
            PipelineText pipeline,
            Optional<Confinement> bounds,
            Consumer<String> warnings)
            throws IOException, Deployment.Failed {
        Deployment replay = deploy(manager, namespace, pipeline, bounds);
        Map<String, StageRecords> actual = StageRecords.of(complete(manager, namespace, replay, warnings));
        Map<String, StageRecords> expected = files().readExpected();
        // A case that Weir 0.1 recorded has the environment's values themselves, where this run has their references.
        Secrets hidden = replay.hiddenInRecords();
        Stream.of(expected, actual).forEach(side -> side.replaceAll((stage, records) -> records.hiding(hidden)));
        return StageComparison.of(RenamedStages.expected(expected, actual), actual);
    }

    /** Works like {@link #run}, but returns a failed outcome instead of throwing if the pipeline cannot run on the case. */
    public CaseOutcome outcome(
            PreviewManager manager,
            String namespace,
            PipelineText pipeline,
            Optional<Confinement> bounds,
            Consumer<String> warnings)
            throws IOException {
        try {
            return CaseOutcome.of(run(manager, namespace, pipeline, bounds, warnings));
        } catch (UserException | Deployment.Failed | java.nio.file.NoSuchFileException e) {
            return CaseOutcome.failed(String.valueOf(e.getMessage()));
        }
    }

    /** The pipeline, ready to run on the case's samples. */
    private Deployment deploy(
            PreviewManager manager, String namespace, PipelineText pipeline, Optional<Confinement> bounds)
            throws IOException, Deployment.Failed {
        PreviewRequest request = files().request(pipeline);
        if (Files.exists(folder.resolve("expected"))) {
            Set<String> recorded = files().readExpected().keySet();
            Map<String, String> present = RenamedStages.typesIn(pipeline);
            request = request.with(pipeline, RenamedStages.offered(request.samples(), recorded, present.keySet()));
            if (request.stage().isPresent()) {
                request =
                        request.endingAt(RenamedStages.lastStage(request.stage().get(), files().readTypes(), present));
            }
        }
        Deployment deployment = manager.deploy(namespace, request, bounds);
        Map<String, List<String>> sources = new LinkedHashMap<>();
        deployment
                .pipeline()
                .sources()
                .forEach(source ->
                        sources.put(source.name(), source.plan().schema().names()));
        if (!request.samples().keySet().containsAll(sources.keySet())) {
            deployment = manager.deploy(
                    namespace, request.with(pipeline, RenamedStages.samples(request.samples(), sources)), bounds);
        }
        for (PlannedStage source : deployment.pipeline().sources()) {
            if (!deployment.request().samples().containsKey(source.name())) {
                throw new UserException(
                        "The case has no sample of the source \"" + source.name() + "\". Record it again.");
            }
        }
        // A value that the samples hold is ordinary data. Hiding it would make the case fail wherever the variable has
        // another value.
        deployment.showValuesIn(files().readInput());
        return deployment;
    }

    private static PreviewResult complete(
            PreviewManager manager, String namespace, Deployment deployment, Consumer<String> warnings)
            throws IOException {
        PreviewResult result = manager.run(namespace, deployment);
        manager.delete(result.id());
        result.state().notes().forEach(warnings);
        if (!result.isCompleted()) {
            throw new UserException(String.valueOf(result.state().status().failureMessage()));
        }
        return result;
    }
}
