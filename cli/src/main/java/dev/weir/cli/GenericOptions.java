package dev.weir.cli;

import dev.weir.api.UserException;
import dev.weir.service.plugin.Jars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.GenericOptionsParser;

/**
 * Hadoop's own options, wherever they stand among the arguments.
 *
 * @param rest the other arguments
 */
record GenericOptions(List<String> generic, List<String> rest) {
    private static final Set<String> WITH_VALUE =
            Set.of("-D", "-conf", "-libjars", "-fs", "-jt", "-files", "-archives", "-tokenCacheFile");

    static GenericOptions takeFrom(List<String> arguments) {
        GenericOptions options = new GenericOptions(new ArrayList<>(), new ArrayList<>());
        for (Iterator<String> each = arguments.iterator(); each.hasNext(); ) {
            String argument = each.next();
            if (WITH_VALUE.contains(argument) && each.hasNext()) {
                options.generic.addAll(List.of(argument, each.next()));
            } else if (argument.startsWith("-D") && argument.contains("=")) {
                options.generic.addAll(List.of("-D", argument.substring(2)));
            } else {
                options.rest.add(argument);
            }
        }
        return options;
    }

    /**
     * @param folder the folder of the installed plugins
     * @throws UserException if an option is wrong. Hadoop would silently ignore some such options
     */
    void applyTo(Configuration configuration, Path folder) {
        List<String> libraries = new ArrayList<>();
        List<String> passed = new ArrayList<>();
        for (int i = 0; i < generic.size(); i += 2) {
            String value = generic.get(i + 1);
            if (generic.get(i).equals("-libjars")) {
                libraries.add(value);
                continue;
            }
            passed.addAll(generic.subList(i, i + 2));
            if (generic.get(i).equals("-D") && value.indexOf('=') < 1) {
                throw new UserException("-D takes KEY=VALUE, not \"" + value + "\".");
            } else if (generic.get(i).equals("-conf") && !Files.isRegularFile(Path.of(value))) {
                throw new UserException("-conf names " + value + ", which is not a file.");
            }
        }
        try {
            LibraryJars jars = LibraryJars.of(libraries, folder);
            if (!jars.plugins().isEmpty()) {
                configuration.setStrings(
                        Jars.INSTALLED,
                        jars.plugins().stream().map(LibraryJars::spelled).toArray(String[]::new));
            }
            if (!jars.shared().isEmpty()) {
                passed.addAll(List.of("-libjars", String.join(",", jars.shared())));
            }
            if (!passed.isEmpty()
                    && !new GenericOptionsParser(configuration, passed.toArray(String[]::new)).isParseSuccessful()) {
                throw new UserException("Hadoop cannot read the options " + String.join(" ", generic) + ".");
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new UserException("Hadoop cannot use its options: " + e.getMessage(), e);
        }
    }

    List<String> valuesOf(String option) {
        return IntStream.range(0, generic.size() / 2)
                .filter(pair -> generic.get(2 * pair).equals(option))
                .mapToObj(pair -> generic.get(2 * pair + 1))
                .toList();
    }
}
