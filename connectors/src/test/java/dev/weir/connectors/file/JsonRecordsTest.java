package dev.weir.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.UserException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonRecordsTest {
    @TempDir
    Path folder;

    private String read(String json) throws IOException {
        return SourceDriver.read(
                        Files.writeString(folder.resolve("in.json"), json.replace('\'', '"')),
                        options -> options.records = "data.items")
                .json();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'data':{'items':[{'n':1},{'n':2}]}}",
                " { 'a' : 'x\\'}],' , 'items':[{'n':9}], 'data' : { 'b':{'items':[1]}, 'it\\u0065ms' : [ {'n':1} , {'n':2} ] , 'c':[[]] } , 'next':null }\n",
                "{'data':{'items':[{'n':1}]}}\n{'data':{'items':null}}{'data':{'items':[]}} {'data':{'items':[{'n':2}]}}"
            })
    void theRecordsAreFoundWhateverSurroundsThem(String json) throws IOException {
        assertThat(read(json)).isEqualTo("{'n':1} {'n':2}");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
    {'data':{'item':[]}}                             => Did you mean "item"
    {'error':'denied'}                               => has no "data"
    {'data':{'items':{'n':1}}}                       => not an array
    [{'n':1}]                                        => needs an object
    {'data':{'items':[{'n':1}],'items':[{'n':2}]}}   => twice
    {'data':{'items':[{'n':1}]}                      => cut short
    {'data':{'items':[{'n':1}],'next':'ab            => cut short
    {'data':{'items':[{'n':1}] [{'n':2}]}}           => not valid JSON
    """)
    void anyOtherDocumentFailsTheRun(String json, String message) {
        assertThatThrownBy(() -> read(json)).isInstanceOf(UserException.class).hasMessageContaining(message);
    }
}
