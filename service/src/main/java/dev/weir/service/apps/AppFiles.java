package dev.weir.service.apps;

import dev.weir.api.plugin.ShippedFile;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.validate.LocalFiles;
import dev.weir.etl.validate.Validator;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.environment.PipelineEnvironment;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunStore;
import dev.weir.service.store.StoredFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Gives a deployed pipeline its own copies of the scripts and models that it names, so that no later edit on a disk changes it. */
public record AppFiles(Apps apps, RunStore runs, PipelineEnvironment environment) {
    /** The most bytes of files that one working copy or version stores. A file that does not fit is listed by its hash alone. */
    public static final int MAX_BYTES = 32 << 20;

    private static final int PAGE = 100;

    private StoredFiles store(EntityId app) {
        return environment.storedFiles(app.namespace());
    }

    /** The files that a text names with its defaults, and with the parameters of each of the administrator's instances. */
    private List<LocalFiles.Named> namedIn(EntityId app, PipelineText text) throws IOException {
        Set<LocalFiles.Named> named = new LinkedHashSet<>(namedIn(app, text, Map.of()));
        if (!named.stream().allMatch(LocalFiles.Named::isLiteral)) {
            for (Instance instance :
                    apps.find(app).map(WorkingCopy::instances).orElse(Map.of()).values()) {
                if (instance.trusted()) {
                    named.addAll(namedIn(app, text, instance.params()));
                }
            }
        }
        return List.copyOf(named);
    }

    private List<LocalFiles.Named> namedIn(EntityId app, PipelineText text, Map<String, String> params)
            throws IOException {
        Problems ignored = new Problems(text);
        Validator validator = environment.validator(app.namespace(), params, true);
        Optional<PipelineFile> file = PipelineFile.read(params, validator.configuration(), ignored);
        return file.isEmpty() ? List.of() : LocalFiles.in(file.get(), validator, ignored);
    }

    private Map<String, String> ofWorkingCopy(EntityId app) throws IOException {
        Map<String, String> files =
                new TreeMap<>(apps.find(app).map(copy -> copy.text().files()).orElse(Map.of()));
        files.values().removeIf(PipelineText.MISSING_FILE::equals);
        return files;
    }

    /**
     * Returns the administrator's pipeline with every file that it names attached. A file that is already attached stays as it is. Any
     * other file is taken from the disk or, if it is not there, from the working copy.
     */
    public PipelineText forDeploy(EntityId app, PipelineText text, Consumer<String> warnings) throws IOException {
        PipelineText carrying = text.withFiles(withNamed(app, text, warnings));
        // An included file that came from the working copy may name further files.
        return carrying.files().size() > text.files().size() ? forDeploy(app, carrying, warnings) : carrying;
    }

    private Map<String, String> withNamed(EntityId app, PipelineText text, Consumer<String> warnings)
            throws IOException {
        List<LocalFiles.Named> named = namedIn(app, text);
        Map<String, String> files = takeFromDisk(app, text, named, warnings);
        for (LocalFiles.Named file : named) {
            if (files.containsKey(file.name())) {
                continue;
            }
            String earlier = ofWorkingCopy(app).get(file.name());
            if (earlier != null) {
                files.put(file.name(), earlier);
                warnings.accept(file.name() + " is not on the local disk, so the app keeps the copy that it had.");
            } else if (file.isLiteral()) {
                files.put(file.name(), PipelineText.MISSING_FILE);
            }
        }
        return files;
    }

    /** Returns the files to store with a new version. A working copy that Weir 0.1 stored lists none, so they are taken from the disk. */
    public Map<String, String> forVersion(EntityId app, PipelineText text) throws IOException {
        return takeFromDisk(app, text, namedIn(app, text), warning -> {});
    }

    /** Returns the pipeline's files, together with the files on the disk that an instance's parameters name. */
    public Map<String, String> forInstance(EntityId app, PipelineText text, Map<String, String> params)
            throws IOException {
        List<LocalFiles.Named> named = namedIn(app, text, params).stream()
                .filter(file -> !file.isLiteral())
                .toList();
        return takeFromDisk(app, text, named, warning -> {});
    }

    /**
     * Returns an edited pipeline with the files that a deploy would take from the working copy, for checks and previews. It stores nothing.
     */
    public PipelineText forTrial(EntityId app, PipelineText text) throws IOException {
        Map<String, String> files = ofWorkingCopy(app);
        if (!files.isEmpty()) {
            namedIn(app, text).stream().filter(LocalFiles.Named::exists).forEach(file -> files.remove(file.name()));
        }
        return text.withFiles(files);
    }

    /** Stores the named files that are on the disk and that the text does not list yet. Returns the hashes of all its files, by name. */
    private Map<String, String> takeFromDisk(
            EntityId app, PipelineText text, List<LocalFiles.Named> named, Consumer<String> warnings)
            throws IOException {
        Map<String, String> files = new TreeMap<>(text.files());
        long room = MAX_BYTES;
        for (String sha256 : files.values()) {
            room -= store(app).size(sha256);
        }
        for (LocalFiles.Named file : named) {
            if (files.containsKey(file.name()) || !file.exists()) {
                continue;
            }
            Path path = Path.of(file.path());
            long size = Files.size(path);
            if (size <= room) {
                room -= size;
                files.put(file.name(), store(app).put(Files.readAllBytes(path)));
            } else {
                files.put(file.name(), ShippedFile.of(file.path()).sha256());
                warnings.accept("An app carries at most " + (MAX_BYTES >> 20) + " MB of files, so it has no copy of "
                        + file.name()
                        + ". Its runs read that file from the disk, and fail if it has changed since now.");
            }
        }
        return files;
    }

    /** Deletes the namespace's stored files that no working copy, version or open run lists. */
    public void deleteUnused(String namespace, Instant now) throws IOException {
        Set<String> unused = new HashSet<>(environment.storedFiles(namespace).settled(now));
        Consumer<PipelineText> keep = text -> text.files().values().forEach(unused::remove);
        if (unused.isEmpty()) {
            return;
        }
        String after = "";
        Map<String, WorkingCopy> page = apps.list(namespace, after, PAGE);
        while (!page.isEmpty()) {
            for (Map.Entry<String, WorkingCopy> each : page.entrySet()) {
                after = each.getKey();
                keep.accept(each.getValue().text());
                forEachVersion(EntityId.app(namespace, after), each.getValue(), keep);
            }
            page = apps.list(namespace, after, PAGE);
        }
        for (RunRecord run : runs.open()) {
            runs.pipeline(run).ifPresent(keep);
        }
        // A deploy may have stored one of the unused files again in the meantime.
        unused.retainAll(environment.storedFiles(namespace).settled(now));
        for (String sha256 : unused) {
            environment.storedFiles(namespace).delete(sha256);
        }
    }

    private void forEachVersion(EntityId other, WorkingCopy copy, Consumer<PipelineText> action) throws IOException {
        List<AppVersion> page = apps.versions(other, copy, 0, PAGE);
        while (!page.isEmpty()) {
            page.forEach(version -> action.accept(version.text()));
            page = apps.versions(other, copy, page.get(page.size() - 1).number(), PAGE);
        }
    }
}
