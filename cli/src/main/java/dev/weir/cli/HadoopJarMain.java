package dev.weir.cli;

import dev.weir.etl.jar.ClusterClasses;
import java.io.IOException;
import java.net.URL;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.util.ApplicationClassLoader;

/** What {@code hadoop jar} starts. It lets the libraries in {@code weir.jar} win over the cluster's, which may be far older. */
public final class HadoopJarMain {
    private HadoopJarMain() {}

    public static void main(String[] arguments) throws ReflectiveOperationException, IOException {
        Logs.silence();
        // RunJar unpacks the jar and loads from there too, but jobs need the classes to come from the jar itself.
        ClassLoader given = HadoopJarMain.class.getClassLoader();
        URL jar = given instanceof java.net.URLClassLoader loader
                ? Stream.of(loader.getURLs())
                        .filter(url -> url.getPath().endsWith(".jar"))
                        .findFirst()
                        .orElseThrow()
                : HadoopJarMain.class.getProtectionDomain().getCodeSource().getLocation();

        List<String> fromCluster = List.of(ClusterClasses.list().split(",\\s*"));
        ClassLoader isolated = new ApplicationClassLoader(new URL[] {jar}, given, fromCluster);
        Thread.currentThread().setContextClassLoader(isolated);
        isolated.loadClass("dev.weir.cli.Main")
                .getMethod("main", String[].class)
                .invoke(null, (Object) arguments);
    }
}
