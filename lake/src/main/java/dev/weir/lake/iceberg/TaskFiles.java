package dev.weir.lake.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.io.CommitMessage;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.util.JsonUtil;

/** The files that tasks have written for a table, and their form in a commit message, which has a line for each. */
record TaskFiles(List<DataFile> data, List<Deleted> deletes) {
    /**
     * A file of position deletes.
     *
     * @param dataFile the location of the one file whose rows it lists
     */
    record Deleted(String location, long bytes, long rows, String dataFile) {
        String format() {
            return String.join(
                            " ",
                            "deletes",
                            URLEncoder.encode(location, UTF_8),
                            Long.toString(bytes),
                            Long.toString(rows),
                            URLEncoder.encode(dataFile, UTF_8))
                    + "\n";
        }
    }

    static String format(List<DataFile> files, PartitionSpec spec) {
        return files.stream()
                .map(file -> "data " + ContentFileParser.toJson(file, spec) + "\n")
                .collect(Collectors.joining());
    }

    static TaskFiles parse(List<CommitMessage> messages, PartitionSpec spec) {
        TaskFiles files = new TaskFiles(new ArrayList<>(), new ArrayList<>());
        messages.stream().flatMap(message -> message.text().lines()).forEach(line -> {
            if (line.startsWith("data ")) {
                files.data.add((DataFile) JsonUtil.parse(
                        line.substring("data ".length()),
                        json -> ContentFileParser.fromJson(json, Map.of(spec.specId(), spec))));
            } else {
                String[] words = line.split(" ");
                files.deletes.add(new Deleted(
                        URLDecoder.decode(words[1], UTF_8),
                        Long.parseLong(words[2]),
                        Long.parseLong(words[3]),
                        URLDecoder.decode(words[4], UTF_8)));
            }
        });
        return files;
    }

    /** Each file's length, by its location. */
    Map<String, Long> lengths() {
        Map<String, Long> lengths = new HashMap<>();
        data.forEach(file -> lengths.put(file.location(), file.fileSizeInBytes()));
        deletes.forEach(file -> lengths.put(file.location(), file.bytes()));
        return lengths;
    }
}
