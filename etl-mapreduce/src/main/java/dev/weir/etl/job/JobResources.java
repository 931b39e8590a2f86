package dev.weir.etl.job;

import dev.weir.api.io.Authenticated;
import dev.weir.api.io.FileSystems;
import dev.weir.api.plugin.ShippedFile;
import dev.weir.etl.plan.JobPlan;
import dev.weir.etl.security.Kerberos;
import dev.weir.etl.task.ObjectSerializer;
import dev.weir.etl.task.TaskPlan;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;

/** What a job's tasks need on a cluster beside their plan: the jars of plugins, the stages' own files, and delegation tokens. */
record JobResources(JobPlan job, TaskPlan tasks) {
    private static final String FILES = "tmpfiles";

    void addTo(Job built) throws IOException {
        Configuration configuration = built.getConfiguration();
        List<String> files = new ArrayList<>(configuration.getStringCollection(FILES));
        // Hadoop takes a comma for the end of a name.
        ObjectSerializer.jarsOf(tasks)
                .forEach(jar -> files.add(jar.file().toUri().toASCIIString().replace(",", "%2C")));
        for (ShippedFile file : job.steps().stream()
                .flatMap(step -> tasks.steps().get(step).shipped().stream())
                .collect(Collectors.toMap(ShippedFile::name, file -> file, (first, second) -> first))
                .values()) {
            // The copy is named by the file's hash, since Hadoop cannot ship a file with a comma in its name.
            Path copy = new Path(tasks.folder().path(), file.name());
            try (OutputStream out = FileSystems.of(copy, configuration).create(copy)) {
                Files.copy(file.local(), out);
            }
            built.addCacheFile(copy.toUri());
        }
        if (!files.isEmpty()) {
            configuration.set(FILES, String.join(",", files));
        }
        if (UserGroupInformation.isSecurityEnabled() && Kerberos.hasTicket()) {
            addTokens(built.getCredentials(), configuration);
        } else {
            // Tokens that were handed in must outlive this job, since the next one needs them.
            configuration.setBoolean(MRJobConfig.JOB_CANCEL_DELEGATION_TOKEN, false);
        }
    }

    /**
     * Obtains the delegation tokens that the tasks need. Hadoop itself gets tokens only for its staging folder, and leaves the rest to its
     * file input and output formats, which Weir's jobs do not use.
     */
    private void addTokens(Credentials credentials, Configuration configuration) throws IOException {
        List<Path> paths = new ArrayList<>(List.of(tasks.folder().path()));
        tasks.sinkFolders().values().forEach(folder -> paths.add(new Path(folder)));
        List<Object> users = new ArrayList<>(List.of(tasks.preview()));
        for (int step : job.steps()) {
            users.add(tasks.steps().get(step).operator());
            paths.addAll(tasks.steps().get(step).filesRead());
        }
        for (Object user : users) {

            if (user instanceof Authenticated authenticated) {
                authenticated.addTokens(credentials, configuration);
            }
        }
        TokenCache.obtainTokensForNamenodes(credentials, paths.toArray(Path[]::new), configuration);
    }
}
