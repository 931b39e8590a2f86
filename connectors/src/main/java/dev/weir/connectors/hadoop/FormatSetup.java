package dev.weir.connectors.hadoop;

import dev.weir.api.UserException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.util.ReflectionUtils;

/** The class name of a Hadoop input or output format, and the configuration properties to give it. */
record FormatSetup(String className, Map<String, String> properties) implements Serializable {
    static final String PROPERTIES = "The Hadoop properties that it reads.";

    /** A call into a Hadoop format, which may block and be interrupted. */
    interface Call<T> {
        T call() throws IOException, InterruptedException;
    }

    static <T> T call(Call<T> call) throws IOException {
        try {
            return call.call();
        } catch (InterruptedException e) {
            throw new InterruptedIOException("Interrupted in a Hadoop format");
        }
    }

    JobConf job(Configuration base) {
        JobConf job = new JobConf(base);
        properties.forEach(job::set);
        return job;
    }

    /**
     * Creates an instance of the format.
     *
     * @throws UserException if the class is missing or abstract, or is not a format of either Hadoop API
     */
    Object instantiate(JobConf job, Class<?> current, Class<?> older) {
        Class<?> type = job.getClassByNameOrNull(className);
        if (type == null
                || !(current.isAssignableFrom(type) || older.isAssignableFrom(type))
                || java.lang.reflect.Modifier.isAbstract(type.getModifiers())) {
            throw new UserException(
                    "finds no " + current.getSimpleName() + " called " + className + ". Give its jar with -libjars.");
        }
        return ReflectionUtils.newInstance(type, job);
    }
}
