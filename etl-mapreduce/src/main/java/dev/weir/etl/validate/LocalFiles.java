package dev.weir.etl.validate;

import dev.weir.api.UserException;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.ShippedFile;
import dev.weir.etl.config.ConfigBinder;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The scripts, models, included pipelines and other files on the driver's disk that a pipeline's stages name. See {@link PipelineText#files}. */
public final class LocalFiles {
    /**
     * One place where a pipeline names a file.
     *
     * @param name the path with a reference in the place of any secret, under which the file is listed
     * @param path where it is on the disk
     * @param isLiteral whether the path is the same whatever the parameters are
     */
    public record Named(String name, String path, boolean isLiteral) {
        public boolean exists() {
            return new File(path).isFile();
        }

        static Named of(Tree.Scalar written, Parameters parameters) {
            return new Named(
                    parameters.shown(written),
                    parameters.substitute(written),
                    Parameters.references(written).isEmpty());
        }
    }

    private LocalFiles() {}

    /** Returns the local files that a pipeline names with its current parameters, whether or not its stages can be planned. */
    public static List<Named> in(PipelineFile file, Validator validator, Problems ignored) throws IOException {
        Includes includes = new Includes(file, validator, ignored);
        List<Named> found = new ArrayList<>(includes.files());
        for (PipelineFile.StageEntry entry : includes.expanded().entries()) {
            Parameters parameters = file.parametersOf(entry);
            ConfigBinder binder = new ConfigBinder("", parameters, ignored, written -> {
                found.add(Named.of(written, parameters));
                return written.text();
            });
            Plugin<?> plugin = validator.plugins().find(entry.type().text());
            if (plugin != null) {
                binder.bind(plugin.configuration(), entry.properties());
            }
        }
        return found;
    }

    /**
     * The path that a stage reads a file from: that of the pipeline's own copy, if it has one.
     *
     * @throws UserException if the file cannot be had as it was when the pipeline was deployed
     */
    static String locate(Named file, PipelineText text, Datasets store) {
        String sha256 = text.files().get(file.name());
        if (sha256 == null) {
            return file.path();
        } else if (sha256.equals(PipelineText.MISSING_FILE)) {
            throw UserException.lacking(
                    "needs " + file.name()
                            + ", which was not on the local disk when the pipeline was deployed. Deploy it again with the file in place.");
        }
        try {
            Optional<Path> copy = store.storedFile(sha256, file.name());
            if (copy.isPresent()) {
                return copy.get().toString();
            } else if (ShippedFile.of(file.path()).sha256().equals(sha256)) {
                return file.path();
            }
        } catch (IOException e) {
            throw UserException.lacking("cannot get its copy of " + file.name() + ": " + e.getMessage(), e);
        }
        throw UserException.lacking("needs " + file.name()
                + " as it was when the pipeline was deployed. The store has no copy, and the file on the disk has changed."
                + " Put the old file back, or deploy the pipeline again.");
    }
}
