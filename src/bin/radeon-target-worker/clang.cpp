// The part of clang that turns one source into bitcode or preprocessed text. clang has no C API for it.

#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "llvm-c/Target.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/TargetParser/Host.h"

#include <unistd.h>

using namespace clang;

namespace {

// What clang's driver makes of a command. Null unless that is one job, with nothing to report.
std::shared_ptr<CompilerInvocation> plan(ArrayRef<const char *> command) {
  // The driver finds clang's own headers from where it is installed.
  SmallString<128> path;
  if (llvm::sys::fs::real_path(command.front(), path))
    return nullptr;

  DiagnosticOptions options;
  DiagnosticConsumer counts;
  DiagnosticsEngine diagnostics(DiagnosticIDs::create(), options, &counts, /*ShouldOwnClient=*/false);
  driver::Driver driver(path, llvm::sys::getDefaultTargetTriple(), diagnostics);
  std::unique_ptr<driver::Compilation> compilation(driver.BuildCompilation(command));
  if (!compilation || compilation->getJobs().size() != 1 || !llvm::sys::fs::exists(driver.ResourceDir))
    return nullptr;

  auto invocation = std::make_shared<CompilerInvocation>();
  CompilerInvocation::CreateFromArgs(*invocation, compilation->getJobs().begin()->getArguments(), diagnostics);
  return counts.getNumErrors() + counts.getNumWarnings() == 0 ? invocation : nullptr;
}

// Null for what only the whole of clang can do.
std::unique_ptr<FrontendAction> actionFor(const CompilerInvocation &invocation) {
  const FrontendOptions &options = invocation.getFrontendOpts();
  if (!options.Plugins.empty() || !options.LLVMArgs.empty() || !invocation.getCodeGenOpts().PassPlugins.empty())
    return nullptr;
  switch (options.ProgramAction) {
  case frontend::EmitBC:
    return std::make_unique<EmitBCAction>();
  case frontend::PrintPreprocessedInput:
    return std::make_unique<PrintPreprocessedAction>();
  default:
    return nullptr;
  }
}

} // namespace

// Runs a command of clang's driver and exits. It returns, with no input read, if it cannot.
extern "C" void radeon_target_run_clang(int count, const char **words) {
  std::shared_ptr<CompilerInvocation> invocation = plan(ArrayRef(words, count));
  std::unique_ptr<FrontendAction> action = invocation ? actionFor(*invocation) : nullptr;
  if (!action)
    return;

  // This reports crashes and failed allocations as clang does.
  llvm::InitLLVM handlers(count, words);
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  CompilerInstance compiler(invocation);
  compiler.createVirtualFileSystem();
  compiler.createDiagnostics();
  _exit(compiler.ExecuteAction(*action) ? 0 : 1);
}
