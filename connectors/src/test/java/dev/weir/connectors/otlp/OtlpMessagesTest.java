package dev.weir.connectors.otlp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.BadRecordException;
import dev.weir.api.value.Text;
import dev.weir.connectors.parse.MessageFormat;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OtlpMessagesTest {
    /** The body of each log record as JSON, or the reason for a reject. Single quotes stand for double ones. */
    private static String bodies(String document) throws IOException {
        OtlpMessages format = new OtlpMessages();
        List<String> found = new ArrayList<>();
        MessageFormat.Records records = new MessageFormat.Records() {
            @Override
            public void add(@Nullable Object[] values, String eventType) {
                found.add(JsonWriter.toText(values[format.schema().indexOf("body")])
                        .toString());
            }

            @Override
            public void reject(BadRecordException reason, Text raw) {
                found.add("reject: " + reason.reason());
            }
        };
        try {
            format.open().decode(document.replace('\'', '"').getBytes(UTF_8), records);
        } catch (BadRecordException e) {
            records.reject(e, Text.EMPTY);
        }
        return String.join(" ", found).replace('"', '\'');
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            {'stringValue':null,'intValue':'7'}                        => 7
            {'future':1,'boolValue':false}                             => false
            {'future':1}                                               => null
            {'stringValue':''}                                         => ''
            {'string_value':'a'}                                       => 'a'
            {'bytesValue':'-_8'}                                       => '+/8='
            {'bytesValue':'+/8='}                                      => '+/8='
            {'doubleValue':'1.5'}                                      => 1.5
            {'doubleValue':'-Infinity'}                                => '-Infinity'
            {'arrayValue':{'values':[{'boolValue':null,'intValue':1}]}} => [1]
            {'kvlistValue':{'x':1,'values':[{'key':'a_b','value':{}}]}} => {'a_b':null}
            {'bytesValue':'a!'}                                        => reject: the bytesValue 'a!' is not base64
            {'stringValue':'a','intValue':1}                           => reject: a value has both 'stringValue' and 'intValue'
            """)
    void aValueIsItsOneKnownMemberThatIsNotNull(String value, String expected) throws IOException {
        assertThat(bodies("{'resourceLogs':[{'scopeLogs':[{'logRecords':[{'body':" + value + "}]}]}]}"))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            {'x':[{}],'resourceLogs':[{'x':[{}],'scopeLogs':[{'x':[{}],'logRecords':[#]}]}]}       => 1
            {'resourceSpans':null,'resourceMetrics':[],'resourceLogs':[{'scopeLogs':[{'logRecords':[#]}]}]} => 1
            {'resourceLogs':[{'x':[{}]},{'scopeLogs':[{'x':[{}]},{'logRecords':[#]}]}]}            => 1
            {'resource_logs':[{'scope_logs':[{'log_records':[#]}]}]}                               => 1
            {'resourceLogs':[{'instrumentationLibraryLogs':[{'logs':[#]}]}]}                       => reject: 'instrumentationLibraryLogs'
            {'resourceLogs':[{'scopeLogs':[{'logs':[#]}]}]}                                        => reject: 'logs'
            {'resourceLogs':[],'resourceMetrics':[{}]}                                             => reject: 'resourceMetrics'
            {'batches':[#]}                                                                        => reject: 'batches'
            """)
    void unknownMembersAreIgnoredUnlessEventsWouldBeLost(String document, String expected) throws IOException {
        assertThat(bodies(document.replace("#", "{'x':1,'body':{'intValue':1}}")))
                .startsWith(expected);
    }
}
