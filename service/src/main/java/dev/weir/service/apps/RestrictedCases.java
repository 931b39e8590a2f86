package dev.weir.service.apps;

import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.validate.Validator;
import dev.weir.service.environment.PipelineEnvironment;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Marks the golden cases whose records users may not see. These are the cases that the administrator stored with a pipeline that a user
 * would not be allowed to run. Each has an empty marker file among its files, so the mark stays with the case in a draft or a clone.
 */
public final class RestrictedCases {
    private static final String MARKER = "/restricted";

    private RestrictedCases() {}

    /** Returns the files of the administrator's cases with a marker for each case, or unchanged if a user could run the pipeline too. */
    public static Map<String, String> mark(
            Map<String, String> files,
            PipelineEnvironment environment,
            String namespace,
            PipelineText pipeline,
            Map<String, String> params)
            throws IOException {
        if (files.isEmpty()) {
            return files;
        }
        Problems problems = new Problems(pipeline);
        environment.validator(namespace, params, false).validate(problems, new Validator.Session() {
            @Override
            public Optional<Problems.Severity> unreadOutput() {
                return Optional.empty();
            }
        });
        Map<String, String> marked = new TreeMap<>(files);
        if (problems.count(Problems.Severity.ERROR) > 0) {
            files.keySet().forEach(file -> marked.put(Cases.caseOf(file) + MARKER, ""));
        }
        return marked;
    }

    static boolean has(Map<String, String> files, String name) {
        return files.containsKey(name + MARKER);
    }

    /** Returns the cases' files without the markers. */
    public static Map<String, String> unmarked(Map<String, String> files) {
        Map<String, String> own = new TreeMap<>(files);
        own.keySet().removeIf(file -> file.endsWith(MARKER));
        return own;
    }

    /** The files of the cases that a user may see. */
    public static Map<String, String> forUsers(Map<String, String> files) {
        Map<String, String> open = new TreeMap<>(files);
        open.keySet().removeIf(file -> has(files, Cases.caseOf(file)));
        return open;
    }
}
