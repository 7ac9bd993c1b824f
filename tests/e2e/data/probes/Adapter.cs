// The least that `dotnet test` needs of a test framework. The real ones come only from NuGet.
using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;

public class FactAttribute : Attribute { }

public static class Assert
{
    public static void Equal(int expected, int actual)
    {
        if (expected != actual) throw new Exception($"{actual} is not {expected}");
    }
}

[FileExtension(".dll"), DefaultExecutorUri(Id), ExtensionUri(Id)]
public class Adapter : ITestDiscoverer, ITestExecutor
{
    const string Id = "executor://tiny";

    public void DiscoverTests(IEnumerable<string> s, IDiscoveryContext c, IMessageLogger l, ITestCaseDiscoverySink k) { }
    public void RunTests(IEnumerable<TestCase> tests, IRunContext context, IFrameworkHandle host) { }
    public void Cancel() { }

    public void RunTests(IEnumerable<string> sources, IRunContext context, IFrameworkHandle host)
    {
        var filter = context.GetTestCaseFilter(new[] { "FullyQualifiedName" }, _ => TestCaseProperties.FullyQualifiedName);
        foreach (var method in GetType().Assembly.GetTypes().SelectMany(type => type.GetMethods()))
        {
            var test = new TestCase($"{method.DeclaringType.FullName}.{method.Name}", new Uri(Id), sources.First());
            if (!method.IsDefined(typeof(FactAttribute), false) || filter?.MatchTestCase(test, _ => test.FullyQualifiedName) == false)
                continue;
            var result = new TestResult(test) { Outcome = TestOutcome.Passed };
            try
            {
                method.Invoke(Activator.CreateInstance(method.DeclaringType), null);
            }
            catch (Exception error)
            {
                result.Outcome = TestOutcome.Failed;
                result.ErrorMessage = error.InnerException.Message;
                result.ErrorStackTrace = error.InnerException.StackTrace;
            }
            host.RecordResult(result);
        }
    }
}
