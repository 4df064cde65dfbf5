#include "service/form_routes.hpp"

#include "service/json_text.hpp"

namespace burnscape {
namespace {

/// Adds the files of the job or the draft that `from` names.
void take_earlier_files(const ApiContext& context, Upload& upload) {
  const std::string id = upload.field("from");
  if (id.empty()) return;
  const std::optional<JobFolder> draft = context.drafts.find(id);
  upload.inherit((draft ? *draft : context.board.folder_of(context.board.find(id).id)).inputs());
}

Job job_of(const ApiContext& context, Upload& upload, const std::string& usual_deadline) {
  if (upload.field("compare").empty()) {
    take_earlier_files(context, upload);
    const std::string name = upload.case_name();
    Job job = upload.job(usual_deadline);
    job.name = name;
    return job;
  }
  const auto nest = [&](const char* field, const std::string& subfolder) {
    const Job earlier = context.board.find(upload.field(field));
    if (!earlier.other.empty())
      throw HttpError(422, "`{}` names a comparison; name a job of one case", field);
    upload.nest(context.board.folder_of(earlier.id).inputs(), subfolder);
    return subfolder + "/" + earlier.name;
  };
  if (upload.field("from").empty()) throw HttpError(422, "`compare` needs the base's job in `from`");
  Job job = upload.job(usual_deadline);
  job.name = nest("from", "base");
  job.other = nest("compare", "other");
  return job;
}

FormAnswer submit(const ApiContext& context, Upload& upload) {
  Job job = job_of(context, upload, "");
  context.intake.check(job, upload.folder());
  context.intake.flush(upload.folder());
  return {public_json(context.board.add(job, upload.folder().path)), 201, job.id};
}

FormAnswer check_only(const ApiContext& context, Upload& upload) {
  Job job = job_of(context, upload, "366 d");
  const std::string resolved = context.intake.check(job, upload.folder(), true);
  job = context.board.foresee(job);
  const auto tenths = [](double seconds) { return std::round(10 * seconds) / 10; };
  return {json_text({{"case", resolved},
                     {"warnings", job.warnings},
                     {"estimate",
                      {{"fires", job.estimate.size.fires},
                       {"seconds", tenths(job.estimated_run_s)},
                       {"finish_in_seconds", tenths(job.finish_s - job.submitted_s)},
                       {"least_memory_mb", job.estimate.least_memory_bytes / 1'000'000},
                       {"feasible", job.feasible},
                       {"may_be_partial", job.estimate.passes > 1}}}})};
}

FormAnswer preview_fuels(const ApiContext& context, Upload& upload) {
  take_earlier_files(context, upload);
  return {context.intake.preview(upload.case_name(), upload.folder())};
}

FormAnswer init_case(const ApiContext& context, Upload& upload) {
  take_earlier_files(context, upload);
  const std::string name = upload.field("file");
  if (!files_below(upload.folder().inputs()).contains(name))
    throw HttpError(422, "`file` is '{}'; name the landscape or the run file among the files", name);
  return {json_text({{"case", context.intake.draft_case(name, upload.folder())}})};
}

FormAnswer keep_draft(const ApiContext& context, Upload& upload) {
  take_earlier_files(context, upload);
  return {json_text({{"id", context.drafts.keep(upload.folder(), upload.field("from"))}}), 201};
}

}  // namespace

const std::vector<FormRoute>& form_routes() {
  static const std::vector<FormRoute> all{{"/jobs", {"deadline", "from", "compare"}, submit},
                                          {"/check", {"deadline", "from", "compare"}, check_only},
                                          {"/preview", {"from"}, preview_fuels},
                                          {"/init", {"file", "from"}, init_case},
                                          {"/drafts", {"from"}, keep_draft}};
  return all;
}

}  // namespace burnscape
